"""The commands that install a kit or a part: as a plugin, as a copy, or with `npx skills`."""
