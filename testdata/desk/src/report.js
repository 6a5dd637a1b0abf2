async function report(scope, thrown) {
  const error = thrown instanceof Error ? thrown : null
  const answer = await fetch('/report', {
    method: 'POST',
    body: JSON.stringify({
      scope,
      message: error?.message ?? (typeof thrown === 'string' ? thrown : JSON.stringify(thrown)),
      errorName: error?.name,
      stack: error?.stack,
      route: location.pathname,
      appVersion: VERSION,
    }),
  })
  location.href = await answer.text()
}

export function install() {
  addEventListener('error', (event) => report('window.error', event.error))
  addEventListener('unhandledrejection', (event) => report('unhandledrejection', event.reason))
}
