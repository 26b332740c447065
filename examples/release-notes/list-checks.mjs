import { checks } from "./registry.mjs";

console.log(JSON.stringify({ checks: checks.map((check) => check.meta) }, null, 2));
