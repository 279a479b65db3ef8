// Usage: node openapi.mjs FILE
// Redocly's linter with its strict rules. The library is used because the command line is ten times its size,
// and reports its use over the network.

import { createConfig, formatProblems, getTotals, lint } from "@redocly/openapi-core";

const config = await createConfig({
  extends: ["recommended-strict"],
  rules: {
    "no-invalid-parameter-examples": "error",
    "no-invalid-schema-examples": "error",
  },
});
const problems = await lint({ ref: process.argv[2], config });
formatProblems(problems, { format: "stylish", totals: getTotals(problems) });
process.exitCode = problems.length ? 1 : 0;
