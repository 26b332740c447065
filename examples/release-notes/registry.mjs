import * as heading from "./checks/heading.mjs";
import * as lineLength from "./checks/line-length.mjs";

// A check runs only if it stands here. Its file alone enforces nothing.
export const checks = [heading, lineLength];
