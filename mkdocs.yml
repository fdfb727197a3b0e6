site_name: minicomm
strict: true
validation: {anchors: warn, unrecognized_links: warn}
exclude_docs: "*.py"
not_in_nav: source/
hooks: [docs/site_hooks.py]
theme: {name: material, font: false, features: [navigation.sections, navigation.footer, content.code.copy]}
plugins: [search, mkdocstrings]
markdown_extensions:
  - pymdownx.arithmatex: {generic: true}
  - pymdownx.superfences:
      custom_fences: [{name: mermaid, class: mermaid, format: !!python/name:pymdownx.superfences.fence_code_format }]
extra_javascript: [https://cdn.jsdelivr.net/npm/mathjax@3/es5/tex-mml-chtml.js]
nav:
  - README.md
  - Seeing: [methods/hough.md, methods/homography.md, methods/ransac.md, methods/kcf.md]
  - Learning: [methods/svm.md, methods/tagger.md, methods/active.md, methods/cca.md, methods/viterbi.md, methods/ssvm.md,
               methods/lstm.md, methods/embedding_loss.md, methods/gradcheck.md]
  - Watching a real clip: [methods/mosaic.md, methods/court.md, methods/players.md, methods/association.md,
                           methods/events.md, methods/hog3d.md, methods/strokes.md, methods/flight.md, methods/points.md]
  - Guides: [exercises.md, clips.md, match.md, commentary.md, simulator.md, soccer.md, sheet.md, annotate.md, guidelines.md, inputs.md]
  - Results: [papers.md, accuracy.md, study.md, benchmarks.md]
  - Reference: [glossary.md, bibliography.md, api.md, developing.md]
