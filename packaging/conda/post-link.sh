#!/bin/sh
exec "$PREFIX/lib/libfj/switch" on
