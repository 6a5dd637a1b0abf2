const repeatMs = 30_000

/** A token bucket. It is one number: the time at which it will be full again. */
export const createBucket = (burst: number, refillMs: number) => {
  let fullAt = 0
  return {
    hasToken: () => Math.round(fullAt - performance.now()) <= (burst - 1) * refillMs,
    take() {
      fullAt = Math.max(fullAt, performance.now()) + refillMs
    },
    refund() {
      fullAt -= refillMs
    },
  }
}

export type FloodLimiter = ReturnType<typeof createFloodLimiter>

export const createFloodLimiter = () => {
  const admittedAt = new Map<string, number>()
  const bucket = createBucket(25, 10_000)
  return {
    hasToken: bucket.hasToken,

    /** Takes room for an error, unless the same one was let in within 30 s. */
    admit(key: string): boolean {
      const now = performance.now()
      for (const [old, at] of admittedAt) if (now - at >= repeatMs) admittedAt.delete(old)
      if (admittedAt.has(key)) return false
      admittedAt.set(key, now)
      bucket.take()
      return true
    },

    /** Lets the same error in again. With a refund, its room is given back too. */
    forget(key: string, withRefund?: boolean) {
      admittedAt.delete(key)
      if (withRefund) bucket.refund()
    },
  }
}
