const repeatMs = 30_000
const burst = 25
const refillMs = 10_000
const maxRemembered = 200

export interface FloodGate {
  /** Whether the bucket has room for a report. */
  hasRoom: () => boolean
  take: () => void
  /** Notes an error, and says whether it is the first of its kind in 30 s. */
  isNew: (key: string) => boolean
  forget: (key: string) => void
}

export const floodGate = (): FloodGate => {
  const seen = new Map<string, number>()
  // The bucket is one number: the time at which it will be full again.
  let fullAt = 0
  return {
    hasRoom: () => fullAt - performance.now() <= (burst - 1) * refillMs,
    take() {
      fullAt = Math.max(fullAt, performance.now()) + refillMs
    },
    isNew(key) {
      const now = performance.now()
      if (now < (seen.get(key) ?? 0)) return false
      if (seen.size > maxRemembered) seen.clear()
      seen.set(key, now + repeatMs)
      return true
    },
    forget: (key) => seen.delete(key),
  }
}
