/** The lines of a stack that are frames in a file, and not a message that quotes a URL. */
const locatedFrames = /^( +at |[^:\n@]*@).*:\/\/.*/gm

/** What Next.js throws for `redirect()` and `notFound()`: the start of its message, and of its `digest`. */
export const navigation = /^NEXT_(REDIRECT|NOT_FOUND|HTTP_ERROR_FALLBACK)\b/

/** Whether an error is no fault, or one that the app can do nothing about. */
export const isNoise = (message: string, stack: string): boolean =>
  /^(Script error\.?$|ResizeObserver loop)/.test(message) ||
  navigation.test(message) ||
  !!stack.match(locatedFrames)?.every((frame) => /(-extension|masked-url):\/\//.test(frame))
