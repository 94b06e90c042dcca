; The Windows installer, for one user and with no administrator.
; packaging/build.py defines Version, Folder, Icon and, if there is a certificate, Signed.

#define Window "{app}\costscreen-window.exe"

[Setup]
AppId=costscreen
AppName=costscreen
AppVersion={#Version}
VersionInfoVersion={#Version}
PrivilegesRequired=lowest
DefaultDirName={autopf}\costscreen
; An upgrade empties _internal, so the folder must be costscreen's own.
DisableDirPage=yes
DisableProgramGroupPage=yes
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
MinVersion=10.0.17763
ChangesAssociations=yes
SetupIconFile={#Icon}
UninstallDisplayIcon={#Window}
Compression=lzma2
SolidCompression=yes
WizardStyle=modern
#ifdef Signed
SignTool=signtool
#endif

[Tasks]
Name: "desktopicon"; Description: "{cm:CreateDesktopIcon}"; Flags: unchecked

[InstallDelete]
; Libraries left by an earlier version could be loaded in place of the new ones.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Folder}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\costscreen"; Filename: "{#Window}"; WorkingDir: "{userdocs}"
Name: "{autodesktop}\costscreen"; Filename: "{#Window}"; WorkingDir: "{userdocs}"; Tasks: desktopicon

[Registry]
Root: HKA; Subkey: "Software\Classes\.costscreen"; ValueType: string; ValueData: "costscreen.study"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\costscreen.study"; ValueType: string; ValueData: "costscreen study"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\costscreen.study\DefaultIcon"; ValueType: string; ValueData: "{#Window},0"
Root: HKA; Subkey: "Software\Classes\costscreen.study\shell\open\command"; ValueType: string; ValueData: """{#Window}"" ""%1"""

[Run]
Filename: "{#Window}"; Description: "{cm:LaunchProgram,costscreen}"; WorkingDir: "{userdocs}"; Flags: nowait postinstall skipifsilent

[UninstallDelete]
; Only the compiled code. An autosave beside it may be someone's only copy of their work.
Type: filesandordirs; Name: "{localappdata}\costscreen\Cache"
Type: files; Name: "{localappdata}\costscreen\compiled.txt"
