export { bundle, startBrowser } from './browser.js'
export { startService } from './service.js'
export { startSite } from './site.js'
export { until } from './until.js'
