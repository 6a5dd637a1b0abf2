import './forward.js'
import './worker.js'
