"""The static site: its pages, its search data, the build and the preview server."""
