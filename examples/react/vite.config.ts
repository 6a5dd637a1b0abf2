import { defineConfig } from 'vite'

const { CLIENTERRORS_LISTEN = '127.0.0.1:8080', CLIENTERRORS_TOKEN } = process.env
if (!CLIENTERRORS_TOKEN) throw new Error('Start with: CLIENTERRORS_TOKEN=$(clienterrors token demo) npm start')

export default defineConfig({
  // The SDK is linked from this repository, where it has a React of its own.
  resolve: { dedupe: ['react'] },
  server: {
    proxy: {
      // The one proxy rule that an app needs. The token stands in for the app's own sign-in cookie.
      '/qqq/v1/assistant/client-errors': {
        target: `http://${CLIENTERRORS_LISTEN}`,
        headers: { authorization: `Bearer ${CLIENTERRORS_TOKEN}` },
      },
    },
  },
})
