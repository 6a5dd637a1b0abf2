/** Whether an error is one that the app can do nothing about. */
export const isNoise = (message: string, stack: string): boolean =>
  /^(Script error\.?$|ResizeObserver loop)/.test(message) ||
  (/(-extension|masked-url):\/\/.*\d\)?$/m.test(stack) && !/https?:.*:\d+\)?$/m.test(stack))
