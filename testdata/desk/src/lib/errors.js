export class DeskError extends Error {
  constructor(message, code) {
    super(message) // firefox-top:http-tickets firefox-top:http-agents firefox-top:subclass-email firefox-top:subclass-seats
    this.name = 'DeskError'
    this.code = code
    this.at = Date.now() //+
  }
}

export class ValidationError extends DeskError {
  constructor(field) {
    super(`The field ${field} is not valid`, 422)
    this.name = 'ValidationError'
  }
}

export function invariant(condition, message) {
  if (!condition) {
    throw new Error('Invariant failed: ' + message) // top:invariant-assign top:invariant-merge
  }
}
