/** The base of every error that `report` rejects with. */
export class ClientErrorsError extends Error {
  override name = 'ClientErrorsError'
  /** The HTTP status; 0 when there was no answer. */
  status = 0
  /** The service's code, such as `VALIDATION`; empty when the answer was not the service's. */
  code = ''
  hint = ''
  requestId = ''
  /** The answer's `Retry-After`, if it had one. */
  declare retryAfterMs: number | undefined
}

/** A failure that a later attempt may get past. */
export class RetryableError extends ClientErrorsError {
  override name = 'RetryableError'
}

/** No answer: the network, a timeout, CORS, CSP, or a token function that failed. */
export class ConnectionError extends RetryableError {
  override name = 'ConnectionError'
}

/** 429. */
export class RateLimitError extends RetryableError {
  override name = 'RateLimitError'
}

/** 5xx. */
export class ServerError extends RetryableError {
  override name = 'ServerError'
}

/** 401. */
export class AuthenticationError extends ClientErrorsError {
  override name = 'AuthenticationError'
}

/** 403. */
export class ForbiddenError extends ClientErrorsError {
  override name = 'ForbiddenError'
}

/** 404. */
export class NotFoundError extends ClientErrorsError {
  override name = 'NotFoundError'
}

/** 400, 413 or 415. */
export class ValidationError extends ClientErrorsError {
  override name = 'ValidationError'
}
