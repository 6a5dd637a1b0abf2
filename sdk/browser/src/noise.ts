/** The lines of a stack that are frames in a file, and not a message that quotes a URL. */
const locatedFrames = /^( {4}at |[^:\n@]*@).*:\/\/.*/gm

/** Scripts that an extension or an in-app browser has put into the page. */
const injectedScript = /(-extension|masked-url|iabjs):\/\//

/** What the browser hides or only remarks on, and an in-app browser's bridge to its host. */
const foreignError = /^\w*: (Script error\.?$|ResizeObserver loop)|Java (object is gone|exception was|bridge)/

/** What Next.js throws for `redirect()` and `notFound()`: its message, and the start of its `digest`. */
export const navigation = /^(\w*: )?NEXT_(REDIRECT|NOT_FOUND|HTTP_ERROR_FALLBACK)\b/

/** Whether an error, given as `Name: message`, is no fault, or one that the app can do nothing about. */
export const isNoise = (title: string, stack: string): boolean =>
  foreignError.test(title) || navigation.test(title) || !!stack.match(locatedFrames)?.every((frame) => injectedScript.test(frame))
