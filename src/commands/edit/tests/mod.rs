mod merges;
mod prose;
