name: marketing
version: "1.0.0"
description: From knowing the audience to measuring what a campaign did.
extends: core
exports:
  skills:
    - {name: ak-analytics, path: skills/ak-analytics/}
    - {name: ak-announce, path: skills/ak-announce/}
    - {name: ak-audience, path: skills/ak-audience/}
    - {name: ak-campaign, path: skills/ak-campaign/}
    - {name: ak-copywrite, path: skills/ak-copywrite/}
    - {name: ak-localize, path: skills/ak-localize/}
    - {name: ak-publish, path: skills/ak-publish/}
    - {name: ak-seo, path: skills/ak-seo/}
  agents:
    - {name: copy-editor, path: agents/copy-editor.md}
