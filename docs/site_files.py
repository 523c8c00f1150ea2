"""A MkDocs hook: lay the site out like the repository, so that the same links work in both."""

from pathlib import Path

from mkdocs.structure.files import File, Files

ROOT = Path(__file__).parents[1]
PUBLISHED = ("README.md", "CHANGELOG.md", "LICENSE", "CITATION.cff", "data/mfeat/README.md")
PUBLISHED += ("docs/*.md", "docs/images/*", "config/*")


def on_files(files, config):
    theme = [file for file in files if file.src_dir != config.docs_dir]
    paths = [path.relative_to(ROOT) for pattern in PUBLISHED for path in sorted(ROOT.glob(pattern))]
    pages = [
        File(str(path), str(ROOT), config.site_dir, use_directory_urls=False) for path in paths
    ]
    return Files(theme + pages)
