dist_man_MANS += docs/fjrun.1
dist_doc_DATA += docs/installing.md
