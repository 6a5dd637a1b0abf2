'use client'

import { Component, type ReactNode } from 'react'
import { capture, log, NOTICE, withoutContent, type Reporting } from './failure.js'
import { navigation } from './noise.js'
import { safely } from './util.js'

/** What React tells of an error. */
interface Info {
  componentStack?: string | null | undefined
  errorBoundary?: unknown
}

export interface ErrorBoundaryProps extends Reporting {
  children?: ReactNode
  /** Shown in place of the notice. */
  fallback?: ReactNode | ((failure: { error: unknown; reset: () => void }) => ReactNode)
  /** The boundary resets when one of these changes. */
  resetKeys?: readonly unknown[] | undefined
  onReset?: (() => void) | undefined
}

interface State {
  failure: { error: unknown } | null
}

/**
 * Reports what its children throw while rendering, and shows the notice with a
 * button that tries again. With `partType` or `renderType`, the error's message
 * is not sent, as it may quote the part.
 */
export class ErrorBoundary extends Component<ErrorBoundaryProps, State> {
  override state: State = { failure: null }

  static getDerivedStateFromError(error: unknown): State {
    // Next.js acts on these in a boundary of its own, further up.
    if (safely(() => navigation.test((error as { digest: string }).digest))) throw error
    return { failure: { error } }
  }

  override componentDidCatch(error: unknown, { componentStack }: Info): void {
    const { children, fallback, resetKeys, onReset, ...reporting } = this.props
    const ofPart = reporting.partType ?? reporting.renderType
    capture(ofPart ? withoutContent(error) : error, 'error-boundary', { ...reporting, componentStack })
  }

  override componentDidUpdate({ resetKeys: before = [] }: ErrorBoundaryProps, previous: State): void {
    const { resetKeys: now = [] } = this.props
    const changed = before.length !== now.length || now.some((key, index) => !Object.is(key, before[index]))
    // Not when this very change caused the failure.
    if (changed && previous.failure && this.state.failure) this.reset()
  }

  reset = (): void => {
    this.props.onReset?.()
    this.setState({ failure: null })
  }

  override render(): ReactNode {
    const { children, fallback } = this.props
    const { failure } = this.state
    if (!failure) return children
    if (typeof fallback === 'function') return fallback({ ...failure, reset: this.reset })
    if (fallback !== undefined) return fallback
    return (
      <div role="alert">
        <span>{NOTICE}</span>{' '}
        <button type="button" onClick={this.reset}>
          Try again
        </button>
      </div>
    )
  }
}

type Handler = (error: unknown, info: Info) => void

export interface RootHandlers {
  onCaughtError: Handler
  onUncaughtError: Handler
  onRecoverableError: Handler
}

const raise = (error: unknown) => {
  reportError(error)
}

/**
 * Options for React 19's `createRoot` and `hydrateRoot`. Each handler reports, and
 * then calls the app's own or, without one, shows the error as React would.
 */
export const rootHandlers = ({
  onCaughtError = log,
  onUncaughtError = raise,
  onRecoverableError = raise,
  ...reporting
}: Partial<RootHandlers> & Reporting = {}): RootHandlers => {
  const handler =
    (scope: string, next: Handler): Handler =>
    (error, info) => {
      // ErrorBoundary reports for itself, with its own details.
      if (!(info.errorBoundary instanceof ErrorBoundary)) {
        capture(error, scope, { ...reporting, componentStack: info.componentStack })
      }
      next(error, info)
    }
  return {
    onCaughtError: handler('error-boundary', onCaughtError),
    onUncaughtError: handler('react.uncaught', onUncaughtError),
    onRecoverableError: handler('react.recoverable', onRecoverableError),
  }
}
