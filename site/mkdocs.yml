# The name, address, theme and search come from the catalog, through the file below.
# Add your own settings here; they win over the inherited ones.
INHERIT: "docs/.mkdocs.yml"
docs_dir: "docs"
site_dir: build
