// Takes what the user has entered out of a report's text.
import { frameLine } from './describe.js'
import { shared } from './shared.js'
import { wordsOf, type Span } from './words.js'

/**
 * Words that every page uses before anyone types: those of browsers' errors, and those by which the service
 * finds secrets.
 */
const commonWord =
  /^(a|the|is|not|of|to|in|for|and|with|undefined|null|function|\w*error|failed|cannot|read|properties|load|fetch|request|status|password|secret|token|bearer|cookie|name|address)$/

/**
 * An engine's own wording. The identifiers in it are the app's code, even where a user has typed the same
 * word.
 */
const engineWording = /\((read|sett|evaluat)ing '|is not (a function|defined|iterable)|is (undefined|null)$/
const identifier = /^[a-z][a-zA-Z]*$/

/** What follows a key, as in `street=` or `"street":`. The service needs the key to find the value. */
const afterKey = /^(=|\\*":)/

/**
 * An e-mail address, a URL with credentials or a query, and a number in groups go whole, since the service
 * would not recognise what was left of them.
 */
const indivisible = /[^\s"?]{0,99}(@|%40|&\w+[=;])[^\s"?]+|\d\d+([ -]\d\d+)+/g

const tooShort = /^(..?|\d{3})$/

/** Finds the stretches of a line that were entered. */
const findEntered = (line: string, withQuery: boolean): Span[] => {
  const { entered } = shared()
  const isEntered = (term: string) => (withQuery ? entered.has(term) : entered.get(term))
  const isFromEngine = engineWording.test(line)
  const words = wordsOf(line).filter(({ end }) => !afterKey.test(line.slice(end)))

  return words.flatMap((word, index) => {
    const { start, end, folded } = word
    const next = words[index + 1]
    const isCommon = commonWord.test(folded)
    const isCode = isFromEngine && identifier.test(line.slice(start, end))
    // No identifier has a space in it.
    const mayPair = next && !(isCommon && commonWord.test(next.folded)) && (!isCode || line[end] === ' ')
    if (mayPair && isEntered(`${folded} ${next.folded}`)) return { start, end: next.end }
    const isTelling = !isCommon && !isCode && !tooShort.test(folded)
    return isTelling && isEntered(folded) ? word : []
  })
}

const removeFromLine = (line: string, withQuery: boolean): string => {
  const found = findEntered(line, withQuery)
  for (const { 0: unit, index } of line.matchAll(indivisible)) {
    const span = { start: index, end: index + unit.length }
    if (found.some(({ start, end }) => start < span.end && span.start < end)) found.push(span)
  }

  let result = ''
  let done = 0
  for (const { start, end } of found.sort((a, b) => a.start - b.start)) {
    // Stretches that overlap become one.
    if (start >= done) result += `${line.slice(done, start)}[personal]`
    done = Math.max(done, end)
  }
  return result + line.slice(done)
}

/**
 * Replaces what was entered with `[personal]`, in all of a text but its frames.
 * Without `withQuery`, the words that were only seen in the page's query stay.
 */
export const removeEntered = (text: string, withQuery: boolean): string =>
  text.replace(/.+/g, (line) => (frameLine.test(line) ? line : removeFromLine(line, withQuery)))
