// The SDK's rules, each in Chromium, Firefox and WebKit. The tests are in sdk-rules, and share one start of each browser.
import { inEachEngine } from './harness/visits.js'
import { breadcrumbRules } from './sdk-rules/breadcrumbs.js'
import { captureRules } from './sdk-rules/capture.js'
import { harmlessRules } from './sdk-rules/harmless.js'
import { ownerRules } from './sdk-rules/owner.js'
import { sessionRules } from './sdk-rules/sessions.js'
import { typedRules } from './sdk-rules/typed.js'

inEachEngine({ PER_USER_PER_MINUTE: '100000' }, (startVisit, engine) => {
  for (const rules of [ownerRules, sessionRules, harmlessRules, captureRules, typedRules, breadcrumbRules]) rules(startVisit, engine)
})
