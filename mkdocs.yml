# Zensical's settings. `python docs/build_site.py` builds the site with them.
site_name: minicomm
use_directory_urls: false  # so that the pages also open from a disk
theme: {font: false, features: [navigation.sections, navigation.footer, content.code.copy]}
extra_css: [site.css]
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options: {show_root_heading: true, show_if_no_docstring: true, show_source: false, docstring_style: null, filters: ["!^_"]}
markdown_extensions:
  - md_in_html
  - tables
  - toc: {permalink: true}
  - pymdownx.arithmatex: {generic: true}
  - pymdownx.superfences
nav:
  - README.md
  - Seeing: [methods/hough.md, methods/homography.md, methods/ransac.md, methods/kcf.md]
  - Reading: [methods/svm.md, methods/tagger.md, methods/active.md]
  - Writing: [methods/tfidf.md, methods/cca.md, methods/viterbi.md, methods/joint_features.md, methods/ssvm.md,
              methods/gradcheck.md, methods/lstm.md, methods/embedding_loss.md]
  - Capstones: [methods/capstone_soccer.md, methods/capstone_tennis.md]
  - Watching a real clip: [methods/mosaic.md, methods/court.md, methods/players.md, methods/association.md,
                           methods/events.md, methods/hog3d.md, methods/strokes.md, methods/flight.md, methods/points.md]
  - Guides: [exercises.md, teaching.md, clips.md, match.md, commentary.md, simulator.md, soccer.md, sheet.md, annotate.md, guidelines.md, inputs.md]
  - Results: [papers.md, accuracy.md, study.md, benchmarks.md]
  - Reference: [glossary.md, bibliography.md, api.md, developing.md]
