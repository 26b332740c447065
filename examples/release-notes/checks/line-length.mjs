export const meta = { id: "N2", title: "Lines are short" };

export const passes = (notes) => notes.split("\n").every((line) => line.length <= 100);
