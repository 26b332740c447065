export const meta = { id: "N1", title: "The heading names the version" };

export const passes = (notes) => /^# \d+\.\d+\.\d+\n/.test(notes);
