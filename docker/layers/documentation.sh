# shellcheck shell=sh
# One page of each manual is served, so the thousands of others are not unpacked.
# The last matching rule wins, also over those of a slim image that leaves out all documentation.
cat >/etc/dpkg/dpkg.cfg.d/zz-documentation <<'END'
path-include=/usr/share/doc/*
path-exclude=/usr/share/gtk-doc/*.html
path-exclude=/usr/share/doc/python3.13/html/*.html
path-exclude=/usr/share/doc/python3.13/html/_sources/*
path-include=/usr/share/gtk-doc/html/gtk3/ch03.html
path-include=/usr/share/doc/python3.13/html/library/stdtypes.html
END
