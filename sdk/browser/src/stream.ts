import { withDeadline, type GuardOptions, type Task } from './deadline.js'
import { capture, errorPart, log, type ErrorPart } from './failure.js'

type Events<Event> = AsyncIterable<Event> | ReadableStream<Event>

/** Events, or a function that opens them; its signal aborts when the stream has ended, however that came about. */
export type StreamSource<Event> = Events<Event> | ((signal: AbortSignal) => Events<Event> | PromiseLike<Events<Event>>)

export interface StreamOptions<Event> extends GuardOptions {
  /** Gets each event before the terminal one. If it throws, that is reported and the stream goes on. */
  onEvent?: ((event: Event) => unknown) | undefined
  /** Gets the terminal event, exactly once: the stream's own, or an error part in its place. */
  onEnd?: ((event: Event | ErrorPart) => unknown) | undefined
  /** Default: the event's `type` is `done` or `error`. */
  isTerminal?: ((event: Event) => boolean) | undefined
}

const hasTerminalType = (event: unknown): boolean => {
  const type = (event as { type?: unknown } | null | undefined)?.type
  return type === 'done' || type === 'error'
}

// Safari's ReadableStream is not iterable, and only a reader can cancel a read in progress.
const open = <Event>(events: Events<Event>) => {
  if ('getReader' in events) {
    const reader = events.getReader()
    return { next: () => reader.read(), close: () => reader.cancel() }
  }
  const iterator = events[Symbol.asyncIterator]()
  return { next: () => iterator.next(), close: async () => iterator.return?.() }
}

/**
 * Reads an event stream so that it always ends: on a throw, a broken connection,
 * an end with no terminal event, or after 300 s by default. Resolves with the
 * terminal event once `onEnd` has had it. Never rejects.
 */
export const guardStream = async <Event>(
  source: StreamSource<Event>,
  { onEvent, onEnd, isTerminal = hasTerminalType, timeoutMs, signal, ...reporting }: StreamOptions<Event> = {},
): Promise<Event | ErrorPart> => {
  const incomplete = new Error('The stream ended with no terminal event')
  const ended = new AbortController()

  const consume = async (task: Task): Promise<Event | ErrorPart> => {
    try {
      const events = open(typeof source === 'function' ? await source(ended.signal) : source)
      // Not awaited: a source that is stuck never finishes closing.
      const close = () => void events.close().catch(() => undefined)
      if (ended.signal.aborted) close()
      ended.signal.addEventListener('abort', close)

      while (!task.isOver()) {
        const step = await events.next()
        if (step.done) return task.fail(incomplete, 'INCOMPLETE')
        if (isTerminal(step.value)) return step.value
        try {
          if (!task.signal.aborted) await onEvent?.(step.value)
        } catch (error) {
          task.report(error)
        }
      }
      // Unseen: the deadline has given the answer already.
      return errorPart('CANCELLED')
    } catch (error) {
      return task.fail(error, 'INTERRUPTED')
    }
  }

  const terminal = await withDeadline('stream', 300_000, { ...reporting, timeoutMs, signal }, consume)
  ended.abort()
  const end = async () => await onEnd?.(terminal)
  end().catch((error: unknown) => {
    log(error)
    capture(error, 'stream', reporting)
  })
  return terminal
}
