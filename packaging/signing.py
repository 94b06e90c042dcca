"""Sign and notarise, where the environment names a certificate. Otherwise nothing is done."""

import os
import subprocess
from pathlib import Path

_FILES_A_CALL = 40


def signtool():
    """The command that signs the files named after it, or None if there is no certificate."""
    thumbprint = os.environ.get("WINDOWS_CERTIFICATE_THUMBPRINT")
    if not thumbprint:
        return None
    kits = Path(os.environ["PROGRAMFILES(X86)"], "Windows Kits", "10", "bin")
    program = max(kits.glob("*/x64/signtool.exe"), default="signtool")
    command = [str(program), "sign", "/sha1", thumbprint, "/fd", "sha256"]
    if server := os.environ.get("WINDOWS_TIMESTAMP_URL"):
        command += ["/tr", server, "/td", "sha256"]
    return command


def sign_windows_folder(folder):
    """Libraries too, as application control checks each one. /as keeps their makers' signatures."""
    if command := signtool():
        files = [file for file in folder.rglob("*") if file.suffix in (".exe", ".dll", ".pyd")]
        for start in range(0, len(files), _FILES_A_CALL):
            subprocess.run([*command, "/as", *files[start : start + _FILES_A_CALL]], check=True)


def mac_identity():
    return os.environ.get("MACOS_SIGNING_IDENTITY") or None


def sign_and_notarise(image):
    """PyInstaller has already signed the application inside the disk image."""
    if not (identity := mac_identity()):
        return
    subprocess.run(["codesign", "--timestamp", "--sign", identity, image], check=True)
    if profile := os.environ.get("MACOS_NOTARY_PROFILE"):
        submit = ["xcrun", "notarytool", "submit", image, "--keychain-profile", profile, "--wait"]
        if keychain := os.environ.get("MACOS_NOTARY_KEYCHAIN"):
            submit += ["--keychain", keychain]
        subprocess.run(submit, check=True)
        # This fails unless Apple accepted the image.
        subprocess.run(["xcrun", "stapler", "staple", image], check=True)
