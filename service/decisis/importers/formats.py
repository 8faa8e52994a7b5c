"""The suffixes of each format. The command line needs them before it loads a reader."""

MARKDOWN = (".md", ".markdown", ".mdx")
WORKBOOKS = (".xlsx", ".xlsm")
SHEETS = (".csv", ".tsv", ".tab", *WORKBOOKS)
