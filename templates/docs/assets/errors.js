// Search reads a leading hyphen as "leave this out", so "-32002" would find everything else.
// A true minus sign looks the same, and only separates words.
document.addEventListener(
  "input",
  (event) => {
    const [input] = event.composedPath();
    if (input instanceof HTMLInputElement && input.matches("[name=query], [role=combobox]")) {
      const query = input.value.replace(/(^|\s)-(?=\d)/g, "$1\u2212");
      if (query !== input.value) input.value = query;
    }
  },
  true,
);
