// A client of the referee, for browsers and Node. See README.md.
export { Client } from "./client.js";
export { Api, ApiError } from "./http.js";
export { Battle, ServedKernels, TICKS_PER_SECOND, compress, expand, kernelFrom } from "./kernel.js";
export { Reporter, WorkerReporter } from "./reporter.js";
export { covers, isGenuine } from "./signatures.js";
