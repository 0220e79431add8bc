#!/usr/bin/env bash
# Clang as an arm64 host has it.
exec clang++-19 --target=aarch64-linux-gnu "$@"
