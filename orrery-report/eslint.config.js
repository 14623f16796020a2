import js from "@eslint/js";
import globals from "globals";

const asMarkup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "dangerouslySetInnerHTML"];

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, preact: "readonly", preactHooks: "readonly" } },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-restricted-syntax": [
        "error",
        ...asMarkup.map((name) => ({ selector: `Identifier[name="${name}"]`, message: "Users' text must stay text." })),
      ],
    },
  },
];
