dist_man_MANS += docs/fjrun.1
dist_doc_DATA += docs/installing.md
dist_man_MANS += docs/fj.3
dist_doc_DATA += docs/testing.md
dist_doc_DATA += docs/native.md
