import { Crash } from '../crashes/client.js'

export default function OlderPage() {
  return <Crash place="browser" />
}
