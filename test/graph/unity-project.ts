export const guid = (number) => `${number}a`.repeat(16);

const pointer = (number) => `{fileID: 11500000, guid: ${guid(number)}, type: 3}`;

const ASSETS = {
  "Player.cs": "public class Player : MonoBehaviour {\n  public void Jump() {}\n  public void Play() {}\n}\n",
  "Hero.prefab": [
    "%YAML 1.1",
    "--- !u!114 &10",
    `  m_Script: ${pointer(0)}`,
    "--- !u!114 &11",
    `  m_Script: ${pointer(0)}`,
    "      - m_Target: {fileID: 10}",
    "        m_MethodName: Jump",
    "      - m_Target: {fileID: 99}",
    "        m_TargetAssemblyTypeName: UnityEngine.AudioSource, UnityEngine",
    "        m_MethodName: Play",
  ].join("\r\n"),
  "Main.unity": `%YAML 1.1\n--- !u!1001 &1\n  m_SourcePrefab: ${pointer(1)}\n  rules: ${pointer(3)}\n  builtIn: ${pointer(8)}\n`,
  "Rules.asset": "%YAML 1.1\n",
  "Core.asmdef": '{ "name": "Game.Core" }',
  "Ui.asmdef": '{\n  "name": "Game.Ui",\n  "references": [\n    "Game.Core",\n    "Unity.TextMeshPro"\n  ]\n}',
  "Extra.asmref": `{ "reference": "GUID:${guid(4)}" }`,
};

/** A small Unity project. Each asset's GUID comes from its place in the list above. */
export const GAME = Object.fromEntries(
  Object.entries(ASSETS).flatMap(([name, text], index) => [
    [`Assets/${name}`, text],
    [`Assets/${name}.meta`, `fileFormatVersion: 2\nguid: ${guid(index)}\n`],
  ]),
);
