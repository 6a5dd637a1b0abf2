// The steps that lead up to a crash.
import { maxBreadcrumbs } from './wire.js'
import type { Period } from './timeline.js'
import type { Breadcrumb } from './types.js'

const maxTextLength = 2000

export interface Step extends Breadcrumb {
  period: Period
}

/** A step's type and, for a request, its host and whether it failed. */
const kindOf = ({ type, text }: Step): string =>
  type === 'request' ? [/\/\/[^/]+/.exec(text), / [1-3]\d\d$/.test(text)].join() : type

/**
 * Gives the trail with one more step. In a full trail the oldest step of the most numerous kind
 * makes room, so that beacons and polling push out only each other.
 */
export const withStep = (trail: readonly Step[], step: Step): readonly Step[] => {
  const last = trail.at(-1)
  // The keystrokes in one field are one step.
  const isRepeat = step.type === 'input' && last?.text === step.text && last.type === 'input'
  if (isRepeat || step.text.length > maxTextLength) return trail
  const steps = [...trail, step]
  if (steps.length <= maxBreadcrumbs) return steps

  const kinds = steps.map(kindOf)
  const counts = kinds.map((kind) => kinds.filter((other) => other === kind).length)
  steps.splice(counts.indexOf(Math.max(...counts)), 1)
  return steps
}
