// What browsers offer and TypeScript's DOM library does not list.

interface Document {
  /** True while Chromium runs a page that the visitor has not opened yet. */
  readonly prerendering?: boolean;
}
