// Splits text into the words that a person would read in it, also where a URL or JSON has escaped them.
import { safely } from './util.js'

/** An escaped space, punctuation mark or line break. A URL may be escaped several times over. */
const separator = /%(25)*[0-7][\da-f]|\\[nrt]/

/**
 * One character of Thai, Chinese, Japanese or Korean, plain or escaped. No space ends their words, so each is
 * taken as one.
 */
const unspaced = /[\u0e00-\u0e7f\u3040-\ud7af]|%(25)*e[2-9a-d](%(25)*..){2}|\\u[3-9a-d].../

/** A letter or a digit, or one byte of an escaped letter. */
const letter = /[\p{L}\p{N}\p{M}]|%(25)*[89a-f][\da-f]|\\u[\da-f]{4}/u

const token = RegExp(
  `(${unspaced.source}|((?!${unspaced.source})(${letter.source}))+)|${separator.source}`,
  'giu',
)

/** Makes `Zoë`, `Zo%C3%AB` and `zoe` equal. */
const fold = (word: string): string =>
  (safely(() => decodeURIComponent((JSON.parse(`"${word}"`) as string).replace(/%(25)+/g, '%'))) ?? word)
    .normalize('NFKD')
    .replace(/[^\p{L}\p{N}]/gu, '')
    .toLowerCase()

export interface Span {
  start: number
  end: number
}

export interface Word extends Span {
  folded: string
}

export const wordsOf = (text: string): Word[] =>
  [...text.matchAll(token)].flatMap(({ 1: word, index }) => {
    const folded = word && fold(word)
    return folded ? { folded, start: index, end: index + word.length } : []
  })
