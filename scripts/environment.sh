# Sourced by the other scripts, with $root set to the checkout: make the pinned environment in $root/.env
# unless it is up to date, and put it on the PATH.

prefix=$root/.env
conda_lock=$root/locks/conda.txt
if [ "$(uname -sm)" = "Linux x86_64" ]; then conda_lock=$root/locks/conda-linux-64.txt; fi
python_lock=$root/locks/python.txt
torch_lock=$root/locks/torch.txt
spacy_model=spacy-model-en_core_web_sm=3.8.0

# An environment holds its own path, so moving the checkout outdates it as a changed lock does.
packages_stamp=$({ echo "$root $spacy_model"; cat "$conda_lock" "$python_lock" "$torch_lock"; } | cksum)
project_stamp=$(cksum <"$root/pyproject.toml")

fail() {
    echo "precedent: error: $1" >&2
    exit 1
}

stamped() {
    [ -f "$prefix/$1" ] && read -r found <"$prefix/$1" && [ "$found" = "$2" ]
}

find_conda() {
    for conda in micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}"; do
        if command -v "$conda" >/dev/null; then return; fi
    done
    fail "install micromamba, mamba or conda, or install with pip as docs/install.md describes"
}

# The system drops this lock when its holders end, however they end. macOS has Perl but no flock command.
wait_for_other_runs() {
    exec 9<"$root/scripts/environment.sh"
    if command -v flock >/dev/null; then flock 9; else perl -e 'flock(STDIN, 2) or exit 1' <&9; fi
}

conda_create() {
    "$conda" create --yes --quiet --override-channels --channel conda-forge --prefix "$@" ||
        fail "$conda could not make the environment; run this again to retry"
}

# conda would insist on its own spaCy, which needs an older Python, so the model is unpacked apart and moved.
add_spacy_model() {
    conda_create "$prefix/model" --no-deps python "$spacy_model"
    mv "$prefix"/model/lib/python3.??/site-packages/en_core_web_sm* "$prefix"/lib/python3.??/site-packages/
    rm -rf "$prefix/model"
}

pip_install() {
    "$prefix/bin/python" -P -m pip install --no-deps --no-build-isolation --no-user --no-warn-script-location \
        --quiet --quiet "$@"
}

install_locked() {
    pip_install --require-hashes --requirement "$1" ||
        fail "pip could not install the locked packages; run this again to retry"
}

# Only training and the tests need torch, and on Linux it brings several gigabytes of CUDA.
add_torch() {
    stamped torch.stamp "$packages_stamp" || (
        wait_for_other_runs
        if ! stamped torch.stamp "$packages_stamp"; then
            echo "precedent: installing torch, once" >&2
            install_locked "$torch_lock"
            echo "$packages_stamp" >"$prefix/torch.stamp"
        fi
    ) </dev/null >&2
}

make_packages() {
    find_conda
    if [ -e "$prefix" ] && [ ! -d "$prefix/conda-meta" ] && [ ! -e "$prefix.unfinished" ]; then
        fail "$prefix is in the way of the environment: move it"
    fi
    echo "precedent: making the environment in $prefix; this takes a few minutes, once" >&2
    : >"$prefix.unfinished"
    rm -f "$prefix/packages.stamp"
    rm -rf "$prefix"
    conda_create "$prefix" --file "$conda_lock"
    add_spacy_model
    echo "precedent: installing Python packages" >&2
    install_locked "$python_lock"
    echo "$packages_stamp" >"$prefix/packages.stamp"
    rm "$prefix.unfinished"
}

unset PYTHONHOME PYTHONPATH
export PYTHONNOUSERSITE=1

if ! { stamped packages.stamp "$packages_stamp" && stamped project.stamp "$project_stamp"; }; then
    (
        wait_for_other_runs
        stamped packages.stamp "$packages_stamp" || make_packages
        if ! stamped project.stamp "$project_stamp"; then
            pip_install --editable "$root" || fail "pip could not install $root"
            echo "$project_stamp" >"$prefix/project.stamp"
        fi
    ) </dev/null >&2
fi

export PATH="$prefix/bin:$PATH" JAVA_HOME="$prefix/lib/jvm"
