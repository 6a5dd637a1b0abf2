import { withDeadline, type GuardOptions } from './deadline.js'
import type { ErrorPart } from './failure.js'

/**
 * Runs work under a deadline, 60 s by default. A throw or a timeout is reported
 * and becomes an error part. Pass the work's signal to an inner guard to cap it.
 */
export const guard = <T>(
  work: (signal: AbortSignal) => T | PromiseLike<T>,
  options: GuardOptions = {},
): Promise<T | ErrorPart> => withDeadline('guard', 60_000, options, ({ signal }) => work(signal))
