/** CI kills the full number of times. `npm test` alone does a fifth, to stay quick. */
export const times = (full) => (process.env.CUTLOG_THOROUGH ? full : full / 5);
