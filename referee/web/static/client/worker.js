// The far end of `WorkerReporter`.
import { Api } from "./http.js";
import { Reporter } from "./reporter.js";

// The first message is the server's address, and the rest are cues.
onmessage = ({ data: url }) => {
  const reporter = new Reporter(new Api(url), (report) => postMessage(report));
  onmessage = ({ data }) => reporter.follow(data);
};
