/** The lines of a stack that are frames in a file, and not a message that quotes a URL. */
const locatedFrames = /^( +at |[^:\n@]*@).*:\/\/.*/gm

/** Whether an error is one that the app can do nothing about. */
export const isNoise = (message: string, stack: string): boolean =>
  /^(Script error\.?$|ResizeObserver loop)/.test(message) ||
  !!stack.match(locatedFrames)?.every((frame) => /(-extension|masked-url):\/\//.test(frame))
