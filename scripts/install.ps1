# Installs project-lens for the current user on Windows, with no administrator rights:
#
#   irm <release address>/install.ps1 | iex
#
# PROJECT_LENS_INSTALL_DIR   where to put it; default %LOCALAPPDATA%\Programs\project-lens
# PROJECT_LENS_RELEASE_URL   where releases are served
# PROJECT_LENS_VERSION       which release; default the latest
#
# One block, so that a download that is cut off does nothing, and no setting leaks into the caller's shell.
& {
  $ErrorActionPreference = 'Stop'
  $ProgressPreference = 'SilentlyContinue'

  # scripts/release fills this in, in the copy that it publishes.
  $stampedUrl = ''

  $url = "$(if ($env:PROJECT_LENS_RELEASE_URL) { $env:PROJECT_LENS_RELEASE_URL } else { $stampedUrl })".TrimEnd('/')
  if (-not $url) { throw 'This copy of the installer knows no release; set PROJECT_LENS_RELEASE_URL.' }
  $version = "$env:PROJECT_LENS_VERSION" -replace '^(v|latest$)', ''
  $directory = if ($env:PROJECT_LENS_INSTALL_DIR) { $env:PROJECT_LENS_INSTALL_DIR } else { Join-Path $env:LOCALAPPDATA 'Programs\project-lens' }
  $processor = if ($env:PROCESSOR_ARCHITEW6432) { $env:PROCESSOR_ARCHITEW6432 } else { $env:PROCESSOR_ARCHITECTURE }
  $arch = @{ AMD64 = 'x64'; ARM64 = 'arm64' }["$processor"]
  if (-not $arch) { throw "There is no build for the platform Windows $processor." }

  function Find-Archive($work) {
    $folders = if ($version) { "$url/download/v$version", "$url/v$version", $url } else { $url, "$url/latest/download" }
    $wanted = if ($version) { [regex]::Escape($version) } else { '\d[\w.+-]*' }
    $sums = Join-Path $work 'SHA256SUMS'
    foreach ($folder in $folders) {
      try { Invoke-WebRequest -UseBasicParsing -Uri "$folder/SHA256SUMS" -OutFile $sums } catch { continue }
      $text = [IO.File]::ReadAllText($sums)
      if ($text -match "(?m)^([0-9a-f]{64})  (project-lens-$wanted-windows-$arch\.zip)\s*$") {
        return @{ Sum = $Matches[1]; Name = $Matches[2]; Folder = $folder }
      }
      if ($text -match "project-lens-$wanted-") { throw "This release has no build for the platform windows-$arch." }
    }
    throw "No release was found at $url; check the network, PROJECT_LENS_RELEASE_URL and PROJECT_LENS_VERSION."
  }

  # A running executable cannot be overwritten, but it can be renamed.
  function Move-IntoPlace($fresh, $executable) {
    Get-ChildItem -LiteralPath $directory -Filter 'project-lens.exe.*.old' | Remove-Item -Force -ErrorAction SilentlyContinue
    $aside = "$executable.$([guid]::NewGuid()).old"
    if (Test-Path -LiteralPath $executable) { [IO.File]::Move($executable, $aside) }
    try { [IO.File]::Move($fresh, $executable) } catch {
      if (Test-Path -LiteralPath $aside) { [IO.File]::Move($aside, $executable) }
      throw
    }
    Remove-Item -LiteralPath $aside -Force -ErrorAction SilentlyContinue
  }

  $directory = $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($directory)
  $work = [IO.Directory]::CreateDirectory((Join-Path $directory "install-$([guid]::NewGuid())")).FullName
  $executable = Join-Path $directory 'project-lens.exe'
  try {
    $archive = Find-Archive $work
    $zip = Join-Path $work 'archive.zip'
    Write-Host "Downloading $($archive.Name)"
    Invoke-WebRequest -UseBasicParsing -Uri "$($archive.Folder)/$($archive.Name)" -OutFile $zip
    if ((Get-FileHash -LiteralPath $zip -Algorithm SHA256).Hash -ne $archive.Sum) {
      throw "The SHA-256 checksum of $($archive.Name) does not match; try again. Nothing was changed."
    }
    Expand-Archive -LiteralPath $zip -DestinationPath $work
    Move-IntoPlace (Join-Path $work 'project-lens.exe') $executable
  } finally {
    Remove-Item -LiteralPath $work -Recurse -Force
  }

  Write-Host "Installed $executable"
  if (($env:PATH -split ';') -notcontains $directory) {
    $env:PATH = "$directory;$env:PATH"
    Write-Host "`nIt is on PATH in this window. To keep it there, add $directory to Path under 'Edit environment variables for your account'."
  }
  Write-Host "`nNext:`n  project-lens init     find your repositories`n  project-lens setup    connect your MCP clients"
}
