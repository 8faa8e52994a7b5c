"""Reads decisions from files, and sends them to the service."""

from decisis.model.record_files import PAGE_SUFFIXES

# The command line needs each format's suffixes before it loads a reader, which is slow to import.
MARKDOWN, RST, ASCIIDOC = PAGE_SUFFIXES["markdown"], PAGE_SUFFIXES["rst"], PAGE_SUFFIXES["asciidoc"]
PAGES = (*MARKDOWN, *RST, *ASCIIDOC)
WORKBOOKS = (".xlsx", ".xlsm")
SHEETS = (".csv", ".tsv", ".tab", *WORKBOOKS)
