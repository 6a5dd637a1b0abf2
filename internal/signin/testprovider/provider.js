// A real OpenID Connect provider for tests: node provider.js HOST:PORT REDIRECT_URI...
// Its sign-in page takes the login of any account below, with any password.
import Provider from 'oidc-provider'

const [address, ...redirectUris] = process.argv.slice(2)

const accounts = {
  ada: { name: 'Ada Lovelace', email: 'Ada@example.com', email_verified: true },
  bob: { name: 'Bob Outsider', email: 'bob@example.com', email_verified: true },
  unverified: { name: 'Not Ada', email: 'ada@example.com', email_verified: false },
  'ada@example.com': { name: 'Not Ada', preferred_username: 'ada@example.com' },
  42: { given_name: 'Grace', family_name: 'Hopper' },
}

const provider = new Provider(`http://${address}`, {
  clients: [
    { client_id: 'console', client_secret: 'not a secret', redirect_uris: redirectUris },
    { client_id: 'public', token_endpoint_auth_method: 'none', redirect_uris: redirectUris },
  ],
  claims: { email: ['email', 'email_verified'], profile: ['name', 'given_name', 'family_name', 'preferred_username'] },
  pkce: { required: () => true },
  findAccount: (_, sub) => accounts[sub] && { accountId: sub, claims: () => ({ sub, ...accounts[sub] }) },
})

const { hostname, port } = new URL(provider.issuer)
provider.listen(Number(port), hostname)
