import { capture, errorPart, log, withoutContent, type Reporting } from './failure.js'
import { isText, safely } from './util.js'

/** One piece of an assistant's message, live or stored. */
export interface Part {
  type: string
  renderType?: string
  [field: string]: unknown
}

/** Gives a part in the shape that its component needs, or throws. It gets a shallow copy. */
export type Normaliser = (part: Part) => Part

export interface Normalisers {
  /** By `type`. */
  partTypes?: Record<string, Normaliser>
  /** By `renderType`; runs after the one for the `type`. */
  renderTypes?: Record<string, Normaliser>
}

export interface SafeParts {
  /** Gives a part that is safe to render, or the notice as an error part. Takes JSON text too. Never throws. */
  part: (raw: unknown, details?: Reporting) => Part
  /** The same for a list of parts, which may be missing. */
  parts: (raw: unknown, details?: Reporting) => Part[]
}

/** A missing list is empty. Throws on anything else that is no list. */
export const list = (value: unknown): unknown[] => {
  if (value == null) return []
  if (Array.isArray(value)) return value
  throw new TypeError('Not a list')
}

/** A normaliser that makes sure of the lists in the named fields. */
export const lists =
  (...fields: string[]): Normaliser =>
  (part) => ({ ...part, ...Object.fromEntries(fields.map((field) => [field, list(part[field])])) })

const parsed = (raw: unknown): unknown => (isText(raw) ? JSON.parse(raw) : raw)

const checked = (value: unknown): Part => {
  if (isText((value as Partial<Part> | null | undefined)?.type)) return value as Part
  throw new TypeError('Not a part: it has no type')
}

const normalise = (part: Part, table: Record<string, Normaliser>, name: string | undefined): Part =>
  name !== undefined && Object.hasOwn(table, name) ? checked(table[name]?.({ ...part })) : part

/** Registers normalisers. Parts of other types pass through unchanged. */
export const safeParts = ({ partTypes = {}, renderTypes = {}, ...shared }: Normalisers & Reporting = {}): SafeParts => {
  const notice = (error: unknown, details: Reporting | undefined, part?: Part): Part => {
    log(error)
    const types = safely(() => part && { partType: part.type, renderType: part.renderType })
    capture(withoutContent(error), 'render', { ...shared, ...details, ...types })
    return { ...errorPart('UNDISPLAYABLE') }
  }

  const part: SafeParts['part'] = (raw, details) => {
    let given: Part | undefined
    try {
      given = checked(parsed(raw))
      const repaired = normalise(given, partTypes, given.type)
      return normalise(repaired, renderTypes, repaired.renderType)
    } catch (error) {
      return notice(error, details, given)
    }
  }

  return {
    part,
    parts(raw, details) {
      try {
        return Array.from(list(parsed(raw)), (one) => part(one, details))
      } catch (error) {
        return [notice(error, details)]
      }
    },
  }
}
