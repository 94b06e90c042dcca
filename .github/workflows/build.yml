name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2022, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: packaging/requirements*.txt
      - run: python -m pip install -r packaging/requirements.txt
      - run: python -m pip install --no-deps --editable .
      # Off screen on Windows, Qt finds no fonts unless it is told where they are.
      - if: runner.os == 'Windows'
        run: echo 'QT_QPA_FONTDIR=C:/Windows/Fonts' >> "$GITHUB_ENV"
      # The workbook's formulas are recalculated in LibreOffice. In CI those tests fail without it.
      - if: runner.os == 'Windows'
        run: choco install libreoffice-still --yes --no-progress
      - if: runner.os == 'macOS'
        run: brew install --cask libreoffice
      - run: python -m pytest -n 2
      - run: python packaging/try_installs.py

  build:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2022, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      SIGN_WINDOWS: ${{ github.event_name != 'pull_request' && secrets.WINDOWS_CERTIFICATE != '' }}
      SIGN_MACOS: ${{ github.event_name != 'pull_request' && secrets.MACOS_CERTIFICATE != '' }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: packaging/requirements*.txt
      - run: python -m pip install -r packaging/requirements.txt -r packaging/requirements-build.txt
      - run: python -m pip install --no-deps --editable .

      - name: Add the Windows certificate
        if: runner.os == 'Windows' && env.SIGN_WINDOWS == 'true'
        shell: pwsh
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          $file = Join-Path $env:RUNNER_TEMP certificate.pfx
          [IO.File]::WriteAllBytes($file, [Convert]::FromBase64String($env:CERTIFICATE))
          $password = ConvertTo-SecureString $env:PASSWORD -AsPlainText -Force
          $added = Import-PfxCertificate -FilePath $file -Password $password -CertStoreLocation Cert:\CurrentUser\My |
            Where-Object HasPrivateKey | Select-Object -First 1
          Remove-Item $file
          "WINDOWS_CERTIFICATE_THUMBPRINT=$($added.Thumbprint)" >> $env:GITHUB_ENV

      - name: Add the macOS certificate
        if: runner.os == 'macOS' && env.SIGN_MACOS == 'true'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
          APPLE_APP_PASSWORD: ${{ secrets.APPLE_APP_PASSWORD }}
        run: |
          keychain="$RUNNER_TEMP/signing.keychain-db"
          file="$RUNNER_TEMP/certificate.p12"
          lock="$(uuidgen)"
          echo "$CERTIFICATE" | base64 --decode > "$file"
          security create-keychain -p "$lock" "$keychain"
          security set-keychain-settings -t 7200 "$keychain"
          security unlock-keychain -p "$lock" "$keychain"
          security import "$file" -k "$keychain" -P "$PASSWORD" -T /usr/bin/codesign
          rm "$file"
          security set-key-partition-list -S apple-tool:,apple: -s -k "$lock" "$keychain" > /dev/null
          security list-keychains -d user -s "$keychain" login.keychain-db
          echo "MACOS_SIGNING_IDENTITY=Developer ID Application" >> "$GITHUB_ENV"
          if [ -n "$APPLE_ID" ]; then
            xcrun notarytool store-credentials costscreen --keychain "$keychain" \
              --apple-id "$APPLE_ID" --team-id "$APPLE_TEAM_ID" --password "$APPLE_APP_PASSWORD"
            echo "MACOS_NOTARY_PROFILE=costscreen" >> "$GITHUB_ENV"
            echo "MACOS_NOTARY_KEYCHAIN=$keychain" >> "$GITHUB_ENV"
          fi

      - name: Build, self-test and pack
        run: python packaging/build.py
        env:
          WINDOWS_TIMESTAMP_URL: ${{ vars.WINDOWS_TIMESTAMP_URL }}

      - name: Install, self-test without a console, and uninstall
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          function Run($program, $arguments) {
            $status = (Start-Process $program $arguments -Wait -PassThru).ExitCode
            if ($status) { throw "$program ended with status $status" }
          }
          $folder = "$env:LOCALAPPDATA\Programs\costscreen"
          Run (Get-Item dist\*-setup.exe).FullName "/VERYSILENT /SUPPRESSMSGBOXES"
          Get-Item HKCU:\Software\Classes\.costscreen
          Run "$folder\costscreen-window.exe" "self-test"
          Run "$folder\unins000.exe" "/VERYSILENT /SUPPRESSMSGBOXES"

      - uses: actions/upload-artifact@v4
        with:
          name: costscreen-${{ runner.os }}
          path: |
            dist/*-setup.exe
            dist/*-portable.zip
            dist/*.dmg
          compression-level: 0
          if-no-files-found: error
